/* The directories of the slots, and the listing of pg_wal. A race's `save` fault fails any one operation of a save. */

#define O_RDONLY 0
#define O_WRONLY 1
#define O_RDWR 2
#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define PG_BINARY 0

/* No file is ever corrupt. */
#define EQ_CRC32C(a, b) true

#define LAB_PATH "^pg_replslot/([^/.]+)(\\.tmp)?(?:/(state(\\.tmp)?))?$"
#define LAB_IN_TMP_DIRECTORY(path) (__match(path, LAB_PATH, 2) != NULL)
#define LAB_IS_FILE(path) (__match(path, LAB_PATH, 3) != NULL)
#define LAB_IS_TMP_FILE(path) (__match(path, LAB_PATH, 4) != NULL)
#define LAB_INDEX(path) model.SlotNameIndex(__match(path, LAB_PATH, 1))
#define LAB_DIRECTORY(index) (&model.pg_replslot[index])
#define LAB_OF_SLOT(path, operation) \
	(__match(path, LAB_PATH, 0) ? operation : __stop("a file outside a slot's directory, or other than state and state.tmp"))

/* What the model's SlotDirectory leaves out. */
typedef struct
{
	/* The directory is called NAME.tmp. */
	bool		is_tmp;
	bool		has_state;
	/* Its slotdata stays zero, since the SlotDirectory has that. */
	ReplicationSlotOnDisk state;
	ReplicationSlotOnDisk state_tmp;
} LabSlotFiles;

static __ghost LabSlotFiles slot_files[model.MAX_SLOT_NAMES];

/* A descriptor is twice the directory's index, plus one for state.tmp, plus this. */
#define LAB_FIRST_DESCRIPTOR 10
#define LAB_DESCRIBED(fd) (((fd) - LAB_FIRST_DESCRIPTOR) / 2)
#define LAB_DESCRIBES_TMP(fd) ((fd) % 2 == 1)

/* In words. A process has one file open at a time. */
static int	file_position;

#define OpenTransientFile(path, flags) LAB_OF_SLOT(path, lab_open(path, flags))
#define BasicOpenFile OpenTransientFile
#define open(path, flags, ...) OpenTransientFile(path, flags)
#define CloseTransientFile(fd) (file_position = 0, lab_maybe_fail(fd, EIO))
#define close CloseTransientFile
#define pg_fsync(fd) (model.SyncOpenFile(), lab_maybe_fail(fd, EIO))
#define fsync pg_fsync
#define pg_fdatasync pg_fsync
#define fsync_fname(path, is_directory) model.fsync_fname()
#define fsync_fname_ext(...) (model.fsync_fname(), 0)
#define read(fd, buffer, size) lab_read(fd, (void *) (buffer), size)
#define write(fd, buffer, size) lab_write(fd, (void *) (buffer), size)
#define rename(from, to) LAB_OF_SLOT(from, LAB_OF_SLOT(to, lab_rename(from, to)))
#define durable_rename(from, to, level) lab_durably(rename(from, to), from, to, level)
#define unlink(path) LAB_OF_SLOT(path, lab_unlink(path))
#define rmtree(path, with_top) LAB_OF_SLOT(path, lab_remove_directory(path))
#define MakePGDirectory(path) LAB_OF_SLOT(path, lab_make_directory(path))
#define stat(path, result) LAB_OF_SLOT(path, lab_stat(path, &(result)->st_mode))
#define lstat stat
#define access(path, mode) LAB_OF_SLOT(path, lab_access(path))
#define pg_file_exists(path) (access(path, 0) == 0 && LAB_IS_FILE(path))
#define S_ISDIR(mode) ((mode) == PGFILETYPE_DIR)
#define S_ISREG(mode) ((mode) == PGFILETYPE_REG)
#define get_dirent_type(...) PGFILETYPE_DIR

typedef enum
{
	PGFILETYPE_ERROR,
	PGFILETYPE_UNKNOWN,
	PGFILETYPE_REG,
	PGFILETYPE_DIR,
} PGFileType;

struct stat
{
	int			st_mode;
};

static int
lab_fail(int error)
{
	errno = error;
	return -1;
}

static int
lab_maybe_fail(int fd, int error)
{
	return LAB_DESCRIBES_TMP(fd) && model.StateFileFault(LAB_DIRECTORY(LAB_DESCRIBED(fd))) ? lab_fail(error) : 0;
}

static bool
lab_directory_exists(const char *path)
{
	int			index = LAB_INDEX(path);

	return LAB_IN_TMP_DIRECTORY(path) ? slot_files[index].is_tmp : LAB_DIRECTORY(index)->exists;
}

static bool
lab_exists(const char *path)
{
	int			index = LAB_INDEX(path);

	if (!lab_directory_exists(path))
		return false;
	if (LAB_IS_TMP_FILE(path))
		return LAB_DIRECTORY(index)->state_tmp != TMP_ABSENT;
	return !LAB_IS_FILE(path) || slot_files[index].has_state;
}

static __step int
lab_stat(const char *path, int *mode)
{
	*mode = LAB_IS_FILE(path) ? PGFILETYPE_REG : PGFILETYPE_DIR;
	return lab_exists(path) ? 0 : lab_fail(ENOENT);
}

static __step int
lab_access(const char *path)
{
	return lab_exists(path) ? 0 : lab_fail(ENOENT);
}

static int
lab_open(const char *path, int flags)
{
	if (!LAB_IS_FILE(path) || (!LAB_IS_TMP_FILE(path) && (flags & (O_CREAT | O_TRUNC))))
		__stop("this way to open a slot's file");
	if ((flags & O_CREAT) && !lab_exists(path) && model.fault("save"))
		return lab_fail(ENOSPC);
	return lab_open_now(path, flags);
}

static __step int
lab_open_now(const char *path, int flags)
{
	int			index = LAB_INDEX(path);

	if (!((flags & O_CREAT) ? lab_directory_exists(path) : lab_exists(path)))
		return lab_fail(ENOENT);
	if ((flags & O_CREAT) && !(flags & O_EXCL))
		model.UnlinkStateTmp(LAB_DIRECTORY(index));
	if ((flags & O_CREAT) && !model.CreateStateTmpFile(LAB_DIRECTORY(index)))
		return lab_fail(EEXIST);
	file_position = 0;
	return LAB_FIRST_DESCRIPTOR + 2 * index + LAB_IS_TMP_FILE(path);
}

/* A struct's size in bytes is eight times its words. */
static int
lab_words_left(size_t size)
{
	return Min(size / 8, __words(sizeof(ReplicationSlotOnDisk)) - file_position);
}

static __step ssize_t
lab_read(int fd, int *buffer, size_t size)
{
	int			index = LAB_DESCRIBED(fd);
	int			words = lab_words_left(size);
	ReplicationSlotOnDisk content;

	content = slot_files[index].state;
	content.slotdata = LAB_DIRECTORY(index)->state;
	if (LAB_DESCRIBES_TMP(fd))
		content = slot_files[index].state_tmp;
	lab_copy_words(buffer, (int *) (void *) &content + file_position, words);
	file_position += words;
	return words * 8;
}

static ssize_t
lab_write(int fd, ReplicationSlotOnDisk *buffer, size_t size)
{
	if (!LAB_DESCRIBES_TMP(fd) || size != sizeof(ReplicationSlotOnDisk))
		__stop("a write of anything but a whole state.tmp");
	if (lab_maybe_fail(fd, ENOSPC) < 0)
		return -1;
	slot_files[LAB_DESCRIBED(fd)].state_tmp = *buffer;
	return size;
}

static int
lab_rename(const char *from, const char *to)
{
	int			index = LAB_INDEX(from);

	if (LAB_INDEX(to) != index || LAB_IS_TMP_FILE(from) != LAB_IS_FILE(to) || LAB_IS_FILE(from) != LAB_IS_FILE(to) || LAB_IS_TMP_FILE(to))
		__stop("this rename");
	if (LAB_IS_FILE(from) && model.StateFileFault(LAB_DIRECTORY(index)))
		return lab_fail(EIO);
	return lab_rename_now(from, to, index);
}

static __step int
lab_rename_now(const char *from, const char *to, int index)
{
	LabSlotFiles *files = &slot_files[index];

	if (!lab_exists(from))
		return lab_fail(ENOENT);
	if (!LAB_IS_FILE(from))
	{
		files->is_tmp = LAB_IN_TMP_DIRECTORY(to);
		LAB_DIRECTORY(index)->exists = !files->is_tmp;
		return 0;
	}
	model.RenameStateTmp(LAB_DIRECTORY(index), &files->state_tmp.slotdata);
	memset(&files->state_tmp.slotdata, 0, sizeof(ReplicationSlotPersistentData));
	files->state = files->state_tmp;
	files->has_state = true;
	memset(&files->state_tmp, 0, sizeof(ReplicationSlotOnDisk));
	return 0;
}

static int
lab_durably(int result, const char *from, const char *to, int level)
{
	if (result < 0)
		ereport(level, errcode_for_file_access(), errmsg("could not rename file \"%s\" to \"%s\": %m", from, to));
	for (int i = 0; i < 3 && result == 0; i++)
		model.fsync_fname();
	return result;
}

static __step int
lab_unlink(const char *path)
{
	int			index = LAB_INDEX(path);

	if (!lab_exists(path))
		return lab_fail(ENOENT);
	if (!LAB_IS_TMP_FILE(path))
		__stop("the removal of a slot's state file by itself");
	model.UnlinkStateTmp(LAB_DIRECTORY(index));
	memset(&slot_files[index].state_tmp, 0, sizeof(ReplicationSlotOnDisk));
	return 0;
}

static __step bool
lab_remove_directory(const char *path)
{
	int			index = LAB_INDEX(path);

	if (!lab_directory_exists(path))
		return false;
	memset(LAB_DIRECTORY(index), 0, sizeof(SlotDirectory));
	memset(&slot_files[index], 0, sizeof(LabSlotFiles));
	return true;
}

static __step int
lab_make_directory(const char *path)
{
	int			index = LAB_INDEX(path);

	if (lab_directory_exists(path))
		return lab_fail(EEXIST);
	if (slot_files[index].is_tmp || LAB_DIRECTORY(index)->exists)
		__stop("two directories for one slot");
	if (LAB_IN_TMP_DIRECTORY(path))
		slot_files[index].is_tmp = true;
	else
		LAB_DIRECTORY(index)->exists = true;
	return 0;
}

struct dirent
{
	char		d_name[256];
};

typedef struct DIR
{
	bool		of_wal;
	int			next;
	struct dirent entry;
} DIR;

static DIR	listing;

#define AllocateDir(path) lab_open_directory(path)
#define ReadDir(directory, path) lab_next_entry()
#define ReadDirExtended(directory, path, level) lab_next_entry()
#define FreeDir(directory) ((void) memset(&listing, 0, sizeof(DIR)))

static DIR *
lab_open_directory(const char *path)
{
	listing.of_wal = strcmp(path, "pg_wal") == 0;
	if (!listing.of_wal && strcmp(path, "pg_replslot") != 0)
		__stop("a listing of another directory than pg_replslot and pg_wal");
	listing.next = listing.of_wal ? model.WalFiles.oldestSegNo : 0;
	return &listing;
}

/* pg_wal is listed up to the redo pointer only. Looking further would race with every insertion. */
static struct dirent *
lab_next_entry(void)
{
	if (listing.of_wal)
	{
		if (listing.next > RedoRecPtr / wal_segment_size)
			return NULL;
		XLogFileName(listing.entry.d_name, 1, listing.next++, wal_segment_size);
		return &listing.entry;
	}
	while (listing.next < model.MAX_SLOT_NAMES)
	{
		int			index = listing.next++;

		if (!slot_files[index].is_tmp && !LAB_DIRECTORY(index)->exists)
			continue;
		sprintf(listing.entry.d_name, "%s%s", model.KnownSlotNames[index].name, slot_files[index].is_tmp ? ".tmp" : "");
		return &listing.entry;
	}
	return NULL;
}

#define XLogFileName(name, timeline, segno, size) sprintf(name, "00000001%016X", (int) (segno))
#define XLogFromFileName(name, timeline, segno, size) (*(segno) = __number("parseInteger", (name) + 8, 16))
#define IsXLogFileName(name) true
#define IsPartialXLogFileName(name) false
#define XLogGetOldestSegno(timeline) model.XLogGetOldestSegno()
#define XLogArchiveCheckDone(name) model.XLogArchiveCheckDone(__number("parseInteger", (name) + 8, 16))
#define RemoveXlogFile(...) ((void) (model.WalFiles.oldestSegNo = listing.next))
