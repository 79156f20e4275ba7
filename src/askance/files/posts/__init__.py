"""Posts from tables, folders of text, mailboxes and forum dumps, streamed."""

from askance.files.posts.post import Chunk, Post
from askance.files.posts.reading import Posts, open_posts

__all__ = ["Chunk", "Post", "Posts", "open_posts"]
