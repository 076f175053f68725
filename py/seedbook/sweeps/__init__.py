"""Running sweeps, and the plain data that they produce."""
