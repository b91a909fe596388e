"""What the guard adds to the client's methods. Each public method stands in for its namesake."""
