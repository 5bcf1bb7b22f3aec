"""Network inputs: word sequences, subword windows, spans and symbolic features."""
