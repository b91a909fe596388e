"""Whether what is removed stays removed, and what else goes with it."""
