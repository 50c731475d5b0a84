package main

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// written runs keyhole with a last argument added, the path of a file that it is to write.
func written(t *testing.T, name string, env []string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	cmd := exec.CommandContext(t.Context(), "keyhole", append(args, path)...)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return path
}

func TestDocsPicture(t *testing.T) {
	const kept = "../../docs/race.svg"
	fresh, err := os.ReadFile(written(t, "race.svg", nil, "cover", "../../examples/upload.dot", "--svg"))
	if err == nil && *update {
		err = os.WriteFile(kept, fresh, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if old, _ := os.ReadFile(kept); !bytes.Equal(bytes.ReplaceAll(old, []byte("\r"), nil), fresh) {
		t.Errorf("%s is out of date: run this test with -update", kept)
	}
}

// tab is a page in headless Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

// startBrowser leaves it to chromedp to turn the sandbox off for root, who cannot use it.
func startBrowser(t *testing.T) context.Context {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program), chromedp.WindowSize(1400, 1000), chromedp.WSURLReadTimeout(2 * time.Minute)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...) // with a fresh profile, which it removes
	t.Cleanup(cancel)
	ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(func() { _ = chromedp.Cancel(ctx) })
	return ctx
}

func (b tab) do(action chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, action); err != nil {
		b.Fatal(err)
	}
}

func (b tab) open(path string) {
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
}

func (b tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

// shows wants the elements that match a selector to have just these texts.
func (b tab) shows(selector string, want ...string) {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](`[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map(e => e.textContent.trim())`))
	if err != nil || strings.Join(got, "|") != strings.Join(want, "|") {
		b.Errorf("%s shows %q (%v), want %q", selector, got, err, want)
	}
}

func TestReportInBrowser(t *testing.T) {
	ctx := startBrowser(t)
	const upload, faulty = "../../examples/upload.dot", `#detail text[fill="#c8321e"]`
	drawn := func(name string, test func(tab)) {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath("dot"); err != nil {
				t.Skip("Graphviz is not installed")
			}
			test(tab{t, ctx})
		})
	}
	drawn("cover", func(b tab) {
		b.open(written(b.T, "report.html", nil, "cover", upload, "--report"))
		b.shows(`#graph text[fill="#c8321e"]`, "?data", "!stored")
		b.click("#edge_4")
		b.shows("#detail h2", "idle — !timeout → expired covered")
		b.shows("#detail text", "tester", "system", "closed", "?open", "opening", "!ready", "idle", "!timeout", "expired")
		b.shows("tr.chosen .name", "idle", "!timeout", "expired")
		b.click("#edge_2")
		b.shows("#detail h2", "idle — ?data → storing never")
		b.shows(faulty, "?data", "expired does not specify ?data")
		b.shows("[src], [href], link") // it needs no other file
	})
	drawn("mutate", func(b tab) {
		b.open(written(b.T, "report.html", nil, "mutate", "../../examples/mutation/gateway.dot", "../../examples/mutation/mailbox.dot", "--component", "mailbox", "--report"))
		b.shows("header .status", "1 masked", "2 partly masked", "3 killed")
		b.click("#edge_0")
		b.shows("#detail h2", "closed — auth / yes → full killed")
		b.shows(faulty, "refused")
	})
	drawn("shared arrow", func(b tab) {
		b.open(written(b.T, "report.html", nil, "mutate", "../../examples/timed/lock.dot", "--report"))
		b.shows(`[id="[0 1]"] text`, "code [0,2) / refused", "code [2,inf) / granted")
		b.click("#edge_1")
		b.shows("#detail h2", "shut — code [2,inf) / granted → shut killed")
	})
	drawn("names", func(b tab) {
		b.open(written(b.T, "report.html", nil, "cover", "testdata/names.dot", "--report"))
		b.shows("#graph .edge text", "?<script>alert(1)</script>", `"!a\"b"`, "!</template><img>")
		b.click("#edge_2")
		b.shows("#detail h2", `"a\"b" — !</template><img> → "a\nb" covered`)
		b.shows("#detail text", "tester", "system", "<script>", "?<script>alert(1)</script>", "&lt;", `"!a\"b"`, `"a\"b"`, "!</template><img>", `"a\nb"`)
		b.shows("img, script:not(body > :last-child)")
	})
	t.Run("without Graphviz", func(t *testing.T) {
		b := tab{t, ctx}
		b.open(written(t, "report.html", []string{"PATH="}, "cover", upload, "--report"))
		b.shows("#graph")
		b.do(chromedp.SendKeys(chromedp.CSS("#filter"), "never stored"))
		b.shows("tbody tr:not([hidden]) .name", "storing", "!stored", "idle")
		b.click("tbody tr:not([hidden])")
		b.shows("#detail h2", "storing — !stored → idle never")
		b.shows(faulty, "?data", "expired does not specify ?data")
	})
}
