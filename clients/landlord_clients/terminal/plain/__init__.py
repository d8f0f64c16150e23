"""The line-based front end, for pipes and screen readers. It never moves the cursor."""
