"""One module a topic, each ending in a frozen result that can describe itself."""
