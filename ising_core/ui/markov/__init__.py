"""The Markov fields page: a module for each view."""
