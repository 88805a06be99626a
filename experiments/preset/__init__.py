"""How the presets are made: a BERT teacher labels many texts, and two small students learn them."""
