package catalog

// The driver has no way to make these two settings, so they go straight to the SQLite that it links in.

/*
typedef struct sqlite3 sqlite3;
int sqlite3_config(int, ...);
int sqlite3_db_config(sqlite3 *, int, ...);
int sqlite3_auto_extension(void (*)(void));

enum { CONFIG_MEMSTATUS = 9, DBCONFIG_ENABLE_QPSG = 1007 };

// Otherwise SQLite plans a statement again each time that it is run, if it has
// a bound LIMIT or its table a partial index. That costs more than running it.
static int keep_plans(sqlite3 *db, char **message, const void *api) {
	return sqlite3_db_config(db, DBCONFIG_ENABLE_QPSG, 1, (int *)0);
}

static void tune(void) {
	sqlite3_config(CONFIG_MEMSTATUS, 0); // counting takes a lock, shared by all connections, for each malloc
	sqlite3_auto_extension((void (*)(void))keep_plans);
}
*/
import "C"

func init() { C.tune() }
