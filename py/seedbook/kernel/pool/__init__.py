"""A joblib backend on web workers. The page holds the queue: see `site/src/runtime/pool.ts`."""
