"""The Diagnostics page's figures, which its report shows too."""
