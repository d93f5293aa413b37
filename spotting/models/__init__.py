"""Where the networks come from: a chosen folder, or the hub at pinned revisions."""
