package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// The style and the script are part of the page, so that it needs no second URL behind a proxy.
var (
	//go:embed assets/page.css
	style string
	//go:embed assets/live.js
	script string
	//go:embed assets/*.html
	templateFiles embed.FS

	styleHash, scriptHash = digest(style), digest(script)
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":   func() template.HTML { return template.HTML("<style>" + style + "</style>") },
		"script":  func() template.HTML { return template.HTML(`<script type="module">` + script + "</script>") },
		"assets":  func() string { return shortID(styleHash, scriptHash) },
		"icon":    icon,
		"id":      shortID,
		"plural":  status.Plural,
		"percent": func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) },
	}).ParseFS(templateFiles, "assets/*.html"))
})

func (p *page) write(w http.ResponseWriter) {
	var html strings.Builder
	if err := templates().ExecuteTemplate(&html, "page.html", p); err != nil {
		http.Error(w, "cannot draw the page: "+err.Error()+"; /api/v1/status has the same report", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf(
		"default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'", styleHash, scriptHash))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	// The template escapes markup. This spells out control characters, in whichever field they came.
	for line := range strings.Lines(html.String()) {
		_, _ = io.WriteString(w, text.Printable(strings.TrimSuffix(line, "\n"))+"\n") // it fails only if the client has gone
	}
}

// icon is the tab's picture: a dot in a tone's colour.
func icon(t tone) template.URL {
	colour := map[tone]string{good: "#1a9850", warn: "#e09a00", bad: "#d92d20", quiet: "#8892a0"}[t]
	return template.URL("data:image/svg+xml," + url.PathEscape(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r=".9" fill="`+colour+`"/></svg>`))
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// shortID names an element by what it shows, so that it is the same element in the next update.
func shortID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("n%x", sum[:6])
}
