from meclear_cli import main

main()
