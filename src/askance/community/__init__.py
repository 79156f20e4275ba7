"""SmartNotes: members, what they say of sites, and how far it counts."""
