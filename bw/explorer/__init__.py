"""The explorer that `bw serve` runs: a JSON API, and a page that holds no rules of its own.

A request passes `guard`, is routed by `app`, and finds its game and table in the `library`. Most
of the page's routes are `questions`. The page is in `static/`, and starts at `main.js`.
"""
