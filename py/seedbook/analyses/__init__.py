"""Questions asked of sweeps, each answered by a result that can show itself."""
