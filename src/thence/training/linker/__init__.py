"""The heads that read a whole article: event order and coreference."""
