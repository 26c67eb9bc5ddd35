"""Text for people: plain, Markdown, LaTeX or HTML."""
