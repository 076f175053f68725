"""One executor, and the adapters that turn an estimator, a function or a clusterer into runs."""
