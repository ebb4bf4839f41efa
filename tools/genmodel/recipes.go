package main

// A recipe says what one language's model is made from. Lists are separated by spaces.
type recipe struct {
	tag   string
	page  string // words that this encoding cannot hold are left out
	shape shape

	cldr, chromium, udhr string
	// names has Faker's locales, which list the common names of people.
	names string

	// alphabets names CLDR locales. The model is then of lists of their letters.
	alphabets string
	// pageOrder makes it of the letters of page, in the order of their codes.
	pageOrder bool
	// respell turns a line into the form, or forms, that legacy files have it in.
	respell func(line string) string
	// common is the range of codes in page that its standard calls frequent.
	common [2]uint16
}

// A shape says how much detail a model keeps.
type shape struct {
	order int
	// An n-gram is kept if it saves this many nats in a million letters.
	// Those that are all ASCII only hint at the language, so they must save more.
	minGain, minASCIIGain float64
}

var (
	detailed    = shape{order: 4, minGain: 5, minASCIIGain: 100}
	major       = shape{order: 4, minGain: 25, minASCIIGain: 170}
	minor       = shape{order: 3, minGain: 60, minASCIIGain: 300}
	english     = shape{order: 4, minASCIIGain: 40, minGain: 40}
	alphabetic  = shape{order: 3, minGain: 40}
	ideographic = shape{order: 2, minGain: 20}
	pairsOnly   = shape{order: 2, minGain: 100}
	sketch      = shape{order: 3, minGain: 400, minASCIIGain: 400}
)

var recipes = []recipe{
	{tag: "en", page: "1252", shape: english, cldr: "en", chromium: "en-GB", udhr: "eng"},
	{tag: "de", page: "1252", shape: major, cldr: "de", chromium: "de", udhr: "deu_1901 deu_1996"},
	{tag: "fr", page: "1252", shape: major, cldr: "fr", chromium: "fr", udhr: "fra"},
	{tag: "es", page: "1252", shape: major, cldr: "es", chromium: "es es-419", udhr: "spa"},
	{tag: "pt", page: "1252", shape: major, cldr: "pt pt_PT", chromium: "pt-BR pt-PT", udhr: "por_BR por_PT"},
	{tag: "it", page: "1252", shape: major, cldr: "it", chromium: "it", udhr: "ita"},
	{tag: "nl", page: "1252", shape: minor, cldr: "nl", chromium: "nl", udhr: "nld"},
	{tag: "af", page: "1252", shape: minor, cldr: "af", chromium: "af", udhr: "afr"},
	{tag: "ca", page: "1252", shape: minor, cldr: "ca", chromium: "ca", udhr: "cat"},
	{tag: "gl", page: "1252", shape: minor, cldr: "gl", udhr: "glg"},
	{tag: "eu", page: "1252", shape: minor, cldr: "eu", udhr: "eus"},
	{tag: "sv", page: "1252", shape: major, cldr: "sv", chromium: "sv", udhr: "swe"},
	{tag: "da", page: "1252", shape: minor, cldr: "da", chromium: "da", udhr: "dan"},
	{tag: "no", page: "1252", shape: minor, cldr: "no nn", chromium: "nb", udhr: "nob nno"},
	{tag: "fi", page: "1252", shape: minor, cldr: "fi", chromium: "fi", udhr: "fin"},
	{tag: "is", page: "1252", shape: minor, cldr: "is", udhr: "isl"},
	{tag: "fo", page: "1252", shape: minor, cldr: "fo", udhr: "fao"},
	{tag: "ga", page: "1252", shape: minor, cldr: "ga", udhr: "gle"},
	{tag: "gd", page: "1252", shape: minor, cldr: "gd", udhr: "gla"},
	{tag: "sq", page: "1252", shape: minor, cldr: "sq", udhr: "als"},
	{tag: "cy", page: "iso-8859-14", shape: minor, cldr: "cy", udhr: "cym"},
	{tag: "se", page: "iso-8859-10", shape: minor, cldr: "se se_FI", udhr: "sme"},

	{tag: "pl", page: "1250", shape: major, cldr: "pl", chromium: "pl", udhr: "pol", names: "pl_PL"},
	{tag: "cs", page: "1250", shape: major, cldr: "cs", chromium: "cs", udhr: "ces", names: "cs_CZ"},
	{tag: "sk", page: "1250", shape: major, cldr: "sk", chromium: "sk", udhr: "slk"},
	{tag: "hu", page: "1250", shape: major, cldr: "hu", chromium: "hu", udhr: "hun", names: "hu_HU"},
	{tag: "sl", page: "1250", shape: major, cldr: "sl", chromium: "sl", udhr: "slv", names: "sl_SI"},
	{tag: "hr", page: "1250", shape: major, cldr: "hr bs sr_Latn", chromium: "hr", udhr: "hrv bos_latn srp_latn", names: "hr_HR"},
	{tag: "ro", page: "1250", shape: major, cldr: "ro", chromium: "ro", udhr: "ron_1993 ron_2006", names: "ro_RO"},

	{tag: "lt", page: "1257", shape: major, cldr: "lt", chromium: "lt", udhr: "lit", names: "lt_LT"},
	{tag: "lv", page: "1257", shape: major, cldr: "lv", chromium: "lv", udhr: "lav", names: "lv_LV"},
	{tag: "et", page: "1257", shape: minor, cldr: "et", chromium: "et", udhr: "est"},
	{tag: "tr", page: "1254", shape: major, cldr: "tr", chromium: "tr", udhr: "tur", names: "tr_TR"},
	{tag: "mt", page: "iso-8859-3", shape: minor, cldr: "mt", udhr: "mlt"},
	{tag: "eo", page: "iso-8859-3", shape: minor, cldr: "eo", udhr: "epo"},
	{tag: "vi", page: "1258", shape: minor, cldr: "vi", chromium: "vi", udhr: "vie"},

	{tag: "ru", page: "1251", shape: major, cldr: "ru", chromium: "ru", udhr: "rus", names: "ru_RU"},
	{tag: "uk", page: "1251", shape: alphabetic, cldr: "uk", chromium: "uk", udhr: "ukr", names: "uk_UA"},
	{tag: "bg", page: "1251", shape: alphabetic, cldr: "bg", chromium: "bg", udhr: "bul", names: "bg_BG"},
	{tag: "sr", page: "1251", shape: minor, cldr: "sr", chromium: "sr", udhr: "srp_cyrl"},
	{tag: "mk", page: "1251", shape: minor, cldr: "mk", udhr: "mkd"},
	{tag: "be", page: "1251", shape: minor, cldr: "be", udhr: "bel"},
	{tag: "kk", page: "kz-1048", shape: pairsOnly, cldr: "kk", udhr: "kaz"},
	{tag: "tg", page: "koi8-t", shape: pairsOnly, cldr: "tg", udhr: "tgk"},

	{tag: "el", page: "1253", shape: alphabetic, cldr: "el", chromium: "el", udhr: "ell_monotonic", names: "el_GR", respell: alsoInGreekCapitals},
	{tag: "ka", page: "georgian-ps", shape: pairsOnly, cldr: "ka", udhr: "kat"},
	{tag: "he", page: "1255", shape: alphabetic, cldr: "he", chromium: "he", udhr: "heb", names: "he_IL"},
	{tag: "he-visual", page: "1255", shape: pairsOnly, cldr: "he", chromium: "he", udhr: "heb", respell: inVisualOrder},
	{tag: "ar", page: "1256", shape: alphabetic, cldr: "ar", chromium: "ar", udhr: "arb", names: "ar_AA"},
	{tag: "fa", page: "1256", shape: alphabetic, cldr: "fa", chromium: "fa", udhr: "pes_1", names: "fa_IR", respell: withArabicYeh},
	{tag: "ur", page: "1256", shape: minor, cldr: "ur", chromium: "ur", udhr: "urd", respell: withArabicYeh},
	{tag: "th", page: "874", shape: alphabetic, cldr: "th", chromium: "th", udhr: "tha", names: "th_TH"},

	{tag: "zh-Hans", page: "gbk", shape: ideographic, cldr: "zh", chromium: "zh-CN", udhr: "cmn_hans", names: "zh_CN", common: [2]uint16{0xB0A1, 0xD7F9}},
	{tag: "zh-Hant", page: "big5", shape: ideographic, cldr: "zh_Hant", chromium: "zh-TW", udhr: "cmn_hant", names: "zh_TW", common: [2]uint16{0xA440, 0xC67E}},
	{tag: "ja", page: "euc-jp", shape: ideographic, cldr: "ja", chromium: "ja", udhr: "jpn", names: "ja_JP", common: [2]uint16{0xB0A1, 0xCFD3}},
	{tag: "ja-halfwidth", page: "euc-jp", shape: sketch, cldr: "ja", chromium: "ja", respell: onlyHalfwidthKatakana},
	{tag: "ko", page: "euc-kr", shape: ideographic, cldr: "ko", chromium: "ko", udhr: "kor", names: "ko_KR", common: [2]uint16{0xB0A1, 0xC8FE}},

	// A file in English has names from many countries, so those of the West share one model.
	{tag: "western-names", page: "1252", shape: detailed, names: "de_DE de_AT de_CH fr_FR fr_CH es_ES es_MX pt_BR pt_PT it_IT nl_NL sv_SE dk_DK no_NO fi_FI et_EE"},
	// So do its regional languages, which would otherwise pass for Baltic ones.
	{tag: "western-other", page: "1252", shape: minor, cldr: "ast br fur fy gsw lb rm sc", udhr: "ast bre cos fri fur lij lld ltz oci_1 roh src vec wln"},

	{tag: "western-letters", page: "1252", shape: sketch, alphabets: "de fr es pt it nl ca sv da fi is"},
	{tag: "western-codes", page: "1252", shape: sketch, pageOrder: true},
	{tag: "central-letters", page: "1250", shape: sketch, alphabets: "pl cs sk hu hr ro"},
	{tag: "baltic-letters", page: "1257", shape: sketch, alphabets: "lt lv et"},
	{tag: "turkish-letters", page: "1254", shape: sketch, alphabets: "tr"},
	{tag: "cyrillic-letters", page: "1251", shape: sketch, alphabets: "ru uk bg be sr"},
	{tag: "greek-letters", page: "1253", shape: sketch, alphabets: "el"},
}
