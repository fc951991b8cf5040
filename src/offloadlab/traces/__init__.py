"""Reading runtimes' logs of transfers and launches: one reader a format."""
