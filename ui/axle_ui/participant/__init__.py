"""The full-screen session. Every word on these pages comes from the study."""
