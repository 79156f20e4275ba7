"""Posts from tables, folders of text, mailboxes, forum dumps and chats' exports, streamed."""

from askance.files.posts.opening import Posts, kept_cell, open_posts
from askance.files.posts.post import Chunk, Post

__all__ = ["Chunk", "Post", "Posts", "kept_cell", "open_posts"]
