"""Documents against an assignment (Yilmazel)."""
