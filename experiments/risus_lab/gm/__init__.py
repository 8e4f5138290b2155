"""For the GM: the page, sparring and balance."""
