"""What a user has put right: reading it, locating the false claim, and making it stand."""
