"""What the Business Profile rules share. The rules themselves are `checks/profile_*.py`."""
