PRAGMA journal_mode = WAL;
PRAGMA journal_size_limit = 67108864;
PRAGMA cache_size = -32768; -- KiB
PRAGMA temp_store = MEMORY;
-- On macOS, a plain fsync stops at the drive's cache.
PRAGMA fullfsync = ON;
-- An erased player doesn't linger in free pages.
PRAGMA secure_delete = ON;
-- While another program holds the write lock, writes fail at once, and hold up no reads.
PRAGMA busy_timeout = 0;
