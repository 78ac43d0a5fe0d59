"""A study in several languages: what there is to translate, the translations, and the translators' sheet."""
