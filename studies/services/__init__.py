"""Every write to a study. A service checks permission, writes and records its event in one transaction."""
