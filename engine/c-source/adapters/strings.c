/*
 * Strings. A whole string is one word of the state, so a copy is as good as the original, and one
 * that is allocated cannot be changed in place.
 */

int			errno;

#define _(text) (text)
#define gettext(text) (text)
#define gettext_noop(text) (text)
#define ngettext(one, many, count) ((count) == 1 ? (one) : (many))

#define LAB_FORMAT(...) __format(errno, __VA_ARGS__)
#define LAB_PREFIX(text, length) __text("cut", text, length)
#define LAB_COPY(text) LAB_PREFIX(text, 100000)

#define strlen(text) ((size_t) __number("length", text))
#define strcmp(a, b) __number("compareTexts", a, b)
#define strncmp(a, b, length) strcmp(LAB_PREFIX(a, length), LAB_PREFIX(b, length))
#define pg_strcasecmp(a, b) strcmp(__text("lowerCase", a), __text("lowerCase", b))
#define pg_strncasecmp(a, b, length) pg_strcasecmp(LAB_PREFIX(a, length), LAB_PREFIX(b, length))
#define namestrcmp(name, text) strcmp(NameStr(*(name)), text)
#define atoi(text) __number("parseInteger", text, 10)
#define isspace(c) lab_is_space(c)
#define isdigit(c) ((unsigned) ((c) - '0') < 10)
#define scanner_isspace isspace
#define islower(c) ((unsigned) ((c) - 'a') < 26)
#define isupper(c) ((unsigned) ((c) - 'A') < 26)
#define isalpha(c) islower((c) | 32)
#define pg_tolower tolower
#define pg_ascii_tolower tolower
#define strnlen(text, most) strlen(LAB_PREFIX(text, most))
#define strerror(error) __format(error, "%m")

#define pstrdup(text) LAB_COPY(text)
#define MemoryContextStrdup(context, text) pstrdup(text)
#define pnstrdup(text, length) LAB_PREFIX(text, length)
#define psprintf(...) LAB_FORMAT(__VA_ARGS__)
#define strcpy(target, text) __put(target, LAB_COPY(text))
#define strncpy(target, text, size) __put(target, LAB_PREFIX(text, size))
#define strlcpy(target, text, size) __put_cut(target, text, size)
#define strcat(target, text) __put(target, LAB_FORMAT("%s%s", target, text))
#define strlcat(target, text, size) strlcpy(target, LAB_FORMAT("%s%s", target, text), size)
#define namestrcpy(name, text) ((void) __put(name, LAB_PREFIX(text, NAMEDATALEN - 1)))
#define sprintf(target, ...) ((int) strlen(__put(target, LAB_FORMAT(__VA_ARGS__))))
#define snprintf(target, size, ...) ((int) strlcpy(target, LAB_FORMAT(__VA_ARGS__), size))
#define quote_literal_cstr(text) LAB_FORMAT("'%s'", text)

static bool
lab_is_space(int c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

int
isalnum(int c)
{
	return isalpha(c) || isdigit(c);
}

int
tolower(int c)
{
	return isupper(c) ? c | 32 : c;
}

char *
strchr(const char *text, int c)
{
	for (; *text != c; text++)
		if (*text == '\0')
			return NULL;
	return text;
}

char *
strrchr(const char *text, int c)
{
	int			at = strlen(text);

	while (at >= 0 && text[at] != c)
		at--;
	return at < 0 ? NULL : text + at;
}

char *
strstr(const char *text, const char *part)
{
	for (; strncmp(text, part, strlen(part)) != 0; text++)
		if (*text == '\0')
			return NULL;
	return text;
}

size_t
strcspn(const char *text, const char *ends)
{
	size_t		length = 0;

	while (!strchr(ends, text[length]))
		length++;
	return length;
}

size_t
strspn(const char *text, const char *allowed)
{
	size_t		length = 0;

	while (text[length] != '\0' && strchr(allowed, text[length]))
		length++;
	return length;
}

bool
pg_str_endswith(const char *text, const char *ending)
{
	int			start = strlen(text) - strlen(ending);

	return start >= 0 && strcmp(text + start, ending) == 0;
}

typedef struct StringInfoData
{
	char	   *data;
	int			len;
} StringInfoData, *StringInfo;

#define initStringInfo(buffer) ((void) ((buffer)->data = "", (buffer)->len = 0))
#define resetStringInfo initStringInfo
#define initStringInfoExt(buffer, size) initStringInfo(buffer)
#define enlargeStringInfo(buffer, size) ((void) (buffer))
#define makeStringInfo() lab_new_buffer()
#define destroyStringInfo pfree
#define appendStringInfoString(buffer, text) lab_append(buffer, text)
#define appendStringInfo(buffer, ...) lab_append(buffer, LAB_FORMAT(__VA_ARGS__))
#define appendStringInfoChar(buffer, c) lab_append(buffer, LAB_FORMAT("%c", c))
#define appendStringInfoCharMacro appendStringInfoChar
#define appendBinaryStringInfo(buffer, text, length) lab_append(buffer, LAB_PREFIX(text, length))

static StringInfo
lab_new_buffer(void)
{
	StringInfo	buffer = palloc(sizeof(StringInfoData));

	initStringInfo(buffer);
	return buffer;
}

static void
lab_append(StringInfo buffer, const char *text)
{
	buffer->data = LAB_FORMAT("%s%s", buffer->data, text);
	buffer->len = strlen(buffer->data);
}

/* Names that commas separate. Quotes keep a name's case. */
bool
SplitIdentifierString(char *text, char separator, List **names)
{
	*names = NIL;
	if (separator != ',')
		__stop("a list with another separator than a comma");
	if (__match(text, "^\\s*$", 0))
		return true;
	while (text)
	{
		char	   *quoted = __match(text, "^\\s*\"([^\"]+)\"\\s*(,|$)", 1);
		char	   *plain = __match(text, "^\\s*([^\\s\",]+)\\s*(,|$)", 1);

		if (!quoted && !plain)
			return false;
		*names = lappend(*names, quoted ? quoted : __text("lowerCase", plain));
		text = __match(text, "^\\s*(\"[^\"]+\"|[^\\s\",]+)\\s*,([^]*)", 2);
	}
	return true;
}
