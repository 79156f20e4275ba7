"""Is this search or document within this person's assignment?"""
