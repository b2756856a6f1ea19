"""Results as terminal tables, drawings and pages."""
