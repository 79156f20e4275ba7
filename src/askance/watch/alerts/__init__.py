"""From judged events to alerts."""
