"""The non-commercial `multilingual` model, which antecede finds in `models/`."""
