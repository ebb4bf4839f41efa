package library_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/mail"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/service/execution"
	"github.com/scripthold/scripthold/domain/service/library"
	"github.com/scripthold/scripthold/test/smtptest"
)

// mailAt returns each recipient's sender, subject and body.
func mailAt(t *testing.T, office *smtptest.Server) map[string]string {
	all := map[string]string{}
	for _, delivered := range office.Messages() {
		message, err := mail.ReadMessage(strings.NewReader(delivered.Raw))
		require.NoError(t, err)
		assert.Empty(t, message.Header.Get("Bcc"))
		from, err := mail.ParseAddress(message.Header.Get("From"))
		require.NoError(t, err)
		subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
		require.NoError(t, err)
		body, err := io.ReadAll(base64.NewDecoder(base64.StdEncoding, message.Body))
		require.NoError(t, err)
		all[delivered.To] = from.Name + "|" + subject + "|" + string(body)
	}
	return all
}

// newMailBench has the mail merge configured for a post office whose certificate it trusts.
func newMailBench(t *testing.T, security, mechanism string) (*bench, *smtptest.Server) {
	needs(t, "node")
	t.Parallel()
	office := smtptest.Start(t, smtptest.Config{Security: security, Mechanisms: mechanism, Password: secret})
	b := newBench(t)
	b.environ = append(b.environ, "NODE_EXTRA_CA_CERTS="+office.Authority)
	b.restart()
	b.configure("mail-merge", fmt.Sprintf(`{"host": "127.0.0.1", "port": %d, "security": %q, "from": "Zoë, Sales <zoe@example.com>", "username": "me", "password": %q}`,
		office.Port, security, secret))
	return b, office
}

func (b *bench) merge(want execution.Status, csv, more string) *library.Run {
	b.t.Helper()
	b.w.Put("list.csv", csv)
	return b.run(want, "mail-merge", mailInputs+more+"}")
}

const (
	mailInputs = `{"recipients": "list.csv", "subject": "For {{name}}", "body": "Dear {{ Name }},\n.\nBye"`
	sending    = `, "send": true`
)

func TestTheMailMergeDelivers(t *testing.T) {
	const csv = "\uFEFFName;E-mail\r\nИван Иванович Иванов-Петров;ivan@example.com\r\n\r\n\"A \"\"B\"\";\nBcc: x@example.com\"; ab@example.com"
	for security, mechanism := range map[string]string{"none": "PLAIN", "starttls": "LOGIN", "tls": "LOGIN PLAIN"} {
		t.Run(security, func(t *testing.T) {
			b, office := newMailBench(t, security, mechanism)
			assert.Contains(t, string(b.output(b.merge(execution.Succeeded, csv, ""), "preview.json")), `"subject": "For Иван Иванович`)
			assert.Empty(t, mailAt(t, office))

			assert.Contains(t, logOf(b.merge(execution.Succeeded, csv, sending)), "Sent 2 of 2")
			assert.Equal(t, map[string]string{
				"ivan@example.com": "Zoë, Sales|For Иван Иванович Иванов-Петров|Dear Иван Иванович Иванов-Петров,\r\n.\r\nBye",
				"ab@example.com":   "Zoë, Sales|For A \"B\"; Bcc: x@example.com|Dear A \"B\";\r\nBcc: x@example.com,\r\n.\r\nBye",
			}, mailAt(t, office))
		})
	}
}

func TestTheMailMergeSendsNothingFromABadList(t *testing.T) {
	b, office := newMailBench(t, "none", "PLAIN")
	const good = "name,email\nAnn,ann@example.com\n"
	for csv, says := range map[string]string{
		good + "Bob,bob":                     `Row 3: "bob" is not one e-mail address`,
		good + "Bob,bob@example.com,Jr":      "Row 3 has more values",
		good + `"Bob,bob@example.com`:        "Row 3 opens a quote",
		good + "D,d@example.test.":           "is not one e-mail address",
		good + "E,e..e@example.test":         "is not one e-mail address",
		good + "F,f@example..test":           "is not one e-mail address",
		"surname,email\nAnn,ann@example.com": `no column "name"`,
	} {
		assert.Contains(t, logOf(b.merge(execution.Failed, csv, sending)), says)
	}
	assert.Empty(t, mailAt(t, office))
	b.w.Put("list.csv", good+"Ren\xe9,rene@example.com")
	refused(t, b.refusal("mail-merge", mailInputs+`, "encoding": "utf-8"}`), fault.Encoding, "name its encoding")
	assert.Contains(t, logOf(b.merge(execution.Succeeded, good+",bob@example.com", "")), "empty value in their message: 3.")
	assert.Contains(t, logOf(b.merge(execution.Succeeded, good+"Ren\xe9 \x80,rene@example.com", `, "encoding": "windows-1252"`)), "For René €")
}

func TestTheMailMergeSaysWhatWasNotSent(t *testing.T) {
	b, office := newMailBench(t, "none", "PLAIN")
	const csv = "name,email\nNo,nobody@example.com\nAnn,ann@example.com\n"
	assert.JSONEq(t, `[{"row": 2, "to": "nobody@example.com", "status": "refused"}, {"row": 3, "to": "ann@example.com", "status": "sent"}]`,
		string(b.output(b.merge(execution.Failed, csv, sending), "report.json")))
	assert.Len(t, mailAt(t, office), 1)

	b.configure("mail-merge", `{"password": "a wrong one"}`)
	assert.Regexp(t, `535 I do not take AUTH PLAIN .{1,7}\[redacted\]`, logOf(b.merge(execution.Failed, csv, sending)))
	b.configure("mail-merge", `{"security": "starttls"}`)
	assert.Contains(t, logOf(b.merge(execution.Failed, csv, sending)), "does not offer STARTTLS")
}

func TestTheMailMergeChecksTheCertificate(t *testing.T) {
	b, office := newMailBench(t, "starttls", "PLAIN")
	b.environ = append(b.environ, "NODE_EXTRA_CA_CERTS=")
	b.restart()
	assert.Contains(t, logOf(b.merge(execution.Failed, "name,email\nAnn,ann@example.com", sending)), "certificate")
	assert.Empty(t, mailAt(t, office))
}

func listOf(names ...string) string {
	list := "name,email\n"
	for _, name := range names {
		list += name + "," + name + "@example.com\n"
	}
	return list
}

func (b *bench) statuses(run *library.Run) (statuses []string) {
	var rows []struct{ Status string }
	require.NoError(b.t, json.Unmarshal(b.output(run, "report.json"), &rows))
	for _, row := range rows {
		statuses = append(statuses, row.Status)
	}
	return statuses
}

func TestAMessageInFlightIsUnknownAndNotSentTwice(t *testing.T) {
	b, office := newMailBench(t, "starttls", "LOGIN")
	list := listOf("a", "b", "c")
	office.SlowAt(t, 2)
	b.w.Put("list.csv", list)
	run := b.start("mail-merge", mailInputs+sending+"}")
	office.Await(t, 2)
	run.Cancel() // The server never answers, so the script is killed.
	assert.Equal(t, []string{"sent", "unknown", "not sent"}, b.statuses(run))

	b.restart()
	assert.Equal(t, []string{"sent", "unknown", "sent"}, b.statuses(b.merge(execution.Failed, list, sending)))
	assert.Equal(t, []string{"a@example.com", "b@example.com", "c@example.com"}, office.Recipients())
	b.merge(execution.Succeeded, list, sending+`, "again": "unknown"`)
	assert.Equal(t, []string{"b@example.com"}, office.Recipients()[3:])
	b.merge(execution.Succeeded, list, sending+`, "again": "all"`)
	assert.Len(t, office.Recipients(), 7)
}

func TestTwoRunsAtOnceSendEachMessageOnce(t *testing.T) {
	b, office := newMailBench(t, "none", "PLAIN")
	b.w.Put("list.csv", listOf("a", "b", "c"))
	answer := office.SlowAt(t, 1)
	first := b.start("mail-merge", mailInputs+sending+"}")
	office.Await(t, 1)
	b.run(execution.Failed, "mail-merge", mailInputs+sending+"}")
	answer()
	b.await(execution.Succeeded, first)
	assert.Equal(t, []string{"a@example.com", "b@example.com", "c@example.com"}, office.Recipients())
}

func TestDuplicatesDrawAWarning(t *testing.T) {
	b, office := newMailBench(t, "none", "PLAIN")
	run := b.merge(execution.Succeeded, listOf("a", "a", secret)+"other,A@example.com", sending)
	assert.Contains(t, logOf(run), "duplicate an earlier row, and are left out: 3.")
	assert.Contains(t, logOf(run), "duplicate address but another text, which are sent too: 5.")
	assert.Equal(t, []string{"sent", "not sent", "sent", "sent"}, b.statuses(run), "an address that holds the password loses no report")
	assert.Len(t, office.Recipients(), 3)
}

func TestAListIsReadAsSpreadsheetsSaveIt(t *testing.T) {
	needs(t, "node")
	b := newBench(t)
	for _, list := range []string{
		"Name, Vorname;email\r\nM\xfcller, J\xfcrgen;j@example.test\r\n",
		"Customers\n\n\"Name, Vorname\",email\n\"Müller, Jürgen\",j@example.test",
		"Name, Vorname\temail\rMüller, Jürgen\tj@example.test\r\t\r",
	} {
		b.w.Put("list.csv", list)
		run := b.run(execution.Succeeded, "mail-merge", `{"recipients": "list.csv", "subject": "For {{Name, Vorname}}", "body": "Hello"}`)
		assert.Contains(t, logOf(run), "To: j@example.test\nSubject: For Müller, Jürgen\n")
	}
}

func TestAListThatReadsSeveralWaysIsSentOnlyOnceItsEncodingIsNamed(t *testing.T) {
	b, office := newMailBench(t, "none", "PLAIN")
	for name, stored := range map[string]string{"Vilà": "Vil\xe0", "Aða": "A\xf0a", "Daði": "Da\xf0i"} {
		list := "name,email\n" + stored + ",a@example.com\n"
		b.w.Put("list.csv", list)
		refused(t, b.refusal("mail-merge", mailInputs+sending+"}"), fault.EncodingAmbiguous, `windows-1252 ("`+name)

		upload := library.Request{
			ID: "mail-merge", Inputs: b.values(`{"subject": "For {{name}}", "body": "Hello"}`),
			Uploads: map[string]library.Upload{"recipients": {Name: "list.csv", Data: []byte(list)}},
		}
		_, err := b.Run(b.ctx, upload)
		refused(t, err, fault.EncodingAmbiguous, "name its encoding in the input encoding")

		b.merge(execution.Succeeded, list, sending+`, "encoding": "windows-1252"`)
		assert.Contains(t, mailAt(t, office)["a@example.com"], "For "+name+"|")
	}
	assert.Len(t, office.Messages(), 3)
}

func TestARowInAnotherEncodingIsNotGuessed(t *testing.T) {
	b := newBench(t)
	b.w.Put("list.csv", "name,email\nJürgen Müller,j@example.com\nZoë Weiß,z@example.com\nDa\xf0i,d@example.com\n")
	refused(t, b.refusal("mail-merge", mailInputs+"}"), fault.EncodingAmbiguous, `line 4 of "list.csv" may not be utf-8`)
}

func TestFromMustBeAMailbox(t *testing.T) {
	b := newBench(t)
	for _, from := range []string{"Sales", "a@example.test.", "a..a@example.test", "a@example.test, b@example.test", "Sales <sales>"} {
		refused(t, b.Configure(b.ctx, "mail-merge", library.Values{"from": library.Text(from)}), fault.InvalidInput, "An address, or Name <address>")
	}
	for _, from := range []string{"a.b+c@example.test", `"Sales, East" <o'neil@bücher.example>`} {
		require.NoError(t, b.Configure(b.ctx, "mail-merge", library.Values{"from": library.Text(from)}))
	}
}
