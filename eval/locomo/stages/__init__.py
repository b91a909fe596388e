"""The five stages. Each turns the rows of the one before into its own."""
