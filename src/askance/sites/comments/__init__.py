"""What visitors say of a site."""
