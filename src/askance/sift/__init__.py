"""Which posts are about my subject?"""
