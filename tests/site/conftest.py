from browser.built_site import site  # noqa: F401
