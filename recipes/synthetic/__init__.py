"""Made-up texts. READERS take the corpora's folder, and DERIVED documents with gold trees."""
