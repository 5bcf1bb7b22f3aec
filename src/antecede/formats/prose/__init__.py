"""Readers of running text with a layout: Markdown, PDF, DOCX, mail and transcripts."""
