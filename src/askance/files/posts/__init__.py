"""Posts from tables, folders of text, mailboxes and forum dumps, streamed."""

from askance.files.posts.opening import Posts, open_posts
from askance.files.posts.post import Chunk, Post

__all__ = ["Chunk", "Post", "Posts", "open_posts"]
