"""What the page says about an adventure: forecasts, advice, sizes of foes and tactics cards."""
