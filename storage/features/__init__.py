"""What each feature stores, with how it is checked and how it forgets a user."""
