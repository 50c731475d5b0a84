package report

import (
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Plot is a picture of some of the results.
type Plot struct {
	// Name is one word, or two with a hyphen, fit for the name of a file.
	Name string
	plot *plot.Plot
}

// Write draws the plot as "svg", "pdf" or "png".
func (p Plot) Write(w io.Writer, format string) error {
	const width, height, margin = 14 * vg.Centimeter, 11 * vg.Centimeter, 3 * vg.Millimeter
	canvas, err := draw.NewFormattedCanvas(width, height, format)
	if err != nil {
		return err
	}
	if format == "png" { // the default resolution is too coarse for print
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(200))}
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	p.plot.Draw(draw.Crop(page, margin, -margin, margin, -margin))
	_, err = canvas.WriteTo(w)
	return err
}

type series struct {
	name string
	pick pick
}

// Plots lists the cactus and scatter plots that the results have points for.
func (r *Report) Plots() []Plot {
	var plots []Plot
	add := func(name string, rows []row, draw func([]row) *plot.Plot) {
		if len(rows) > 0 {
			plots = append(plots, Plot{name, draw(rows)})
		}
	}
	byExplicit, bySAT := series{"explicit", under(explicit)}, series{"SAT", under(r.sat())}
	engines, rows := []series{byExplicit, bySAT, {"the better of the two", r.better}}, r.with(explicit, r.sat())
	add("scatter", rows, func(rows []row) *plot.Plot { return scatter(rows, byExplicit, bySAT) })
	if withAuto := r.with(explicit, r.sat(), r.auto()); len(withAuto) > 0 {
		engines, rows = append(engines, series{"auto", under(r.auto())}), withAuto
	}
	add("cactus", rows, func(rows []row) *plot.Plot { return cactus(rows, engines) })
	var solvers []series
	for _, backend := range r.backends() {
		solvers = append(solvers, series{backend.Solver, under(backend)})
	}
	if len(solvers) > 1 {
		add("cactus-solvers", r.with(r.backends()...), func(rows []row) *plot.Plot { return cactus(rows, solvers) })
	}
	add("scatter-incremental", r.with(r.sat(), r.fresh()), func(rows []row) *plot.Plot {
		return scatter(rows, series{"incremental", under(r.sat())}, series{"fresh", under(r.fresh())})
	})
	return plots
}

// Okabe and Ito's colours stay apart for readers who are colour-blind, and the
// shapes stay apart in print.
var (
	colours = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 0, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}
	shapes  = []draw.GlyphDrawer{draw.RingGlyph{}, draw.SquareGlyph{}, draw.CrossGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{}, draw.PyramidGlyph{}, draw.CircleGlyph{}, draw.BoxGlyph{}}
	faint   = color.Gray{Y: 225}
)

func marks(points plotter.XYs, style int) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colours[style%len(colours)], Shape: shapes[style%len(shapes)], Radius: 2.5}}
}

func line(points plotter.XYs, colour color.Color, dashes ...vg.Length) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 0.8, Dashes: dashes}}
}

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	p.Legend.TextStyle.Font.Size, p.Legend.Padding = 10, 3
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs, p.Legend.YOffs = true, true, 4, -20
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = faint, faint
	p.Add(grid)
	return p
}

// secondsAxis is logarithmic, from a power of ten below the fastest result to the
// greatest time limit. It returns its ticks.
func secondsAxis(axis *plot.Axis, rows []row, all ...series) plot.ConstantTicks {
	fastest, limit := math.Inf(1), 0.0
	for _, row := range rows {
		for _, s := range all {
			fastest, limit = min(fastest, s.pick(row).Seconds, s.pick(row).Limits.Seconds), max(limit, s.pick(row).Limits.Seconds)
		}
	}
	var ticks plot.ConstantTicks
	for power := int(math.Ceil(math.Log10(fastest))) - 1; math.Pow10(power) <= limit; power++ {
		ticks = append(ticks, plot.Tick{Value: math.Pow10(power), Label: strconv.FormatFloat(math.Pow10(power), 'f', -1, 64)})
		for digit := 2.0; digit < 10 && digit*math.Pow10(power) <= limit; digit++ {
			ticks = append(ticks, plot.Tick{Value: digit * math.Pow10(power)})
		}
	}
	axis.Scale, axis.Tick.Marker, axis.Min, axis.Max = plot.LogScale{}, ticks, ticks[0].Value, limit
	return ticks
}

// cactus shows how many instances each series solves within a given time each.
func cactus(rows []row, all []series) *plot.Plot {
	p := newPlot("instances solved, of "+strconv.Itoa(len(rows)), "seconds for each")
	for style, s := range all {
		var times []float64
		for _, row := range rows {
			if result := s.pick(row); result.solved() {
				times = append(times, result.Seconds)
			}
		}
		slices.Sort(times)
		points := make(plotter.XYs, len(times))
		for i, seconds := range times {
			points[i] = plotter.XY{X: float64(i + 1), Y: seconds}
		}
		curve, glyphs := line(points, colours[style%len(colours)]), marks(points, style)
		if len(points) > 0 {
			p.Add(curve, glyphs)
		}
		p.Legend.Add(s.name, curve, glyphs)
	}
	secondsAxis(&p.Y, rows, all...)
	var ticks plot.ConstantTicks
	step := int(math.Pow10(int(math.Log10(max(float64(len(rows))/2, 1)))))
	for solved := 0; solved <= len(rows); solved += step {
		ticks = append(ticks, plot.Tick{Value: float64(solved), Label: strconv.Itoa(solved)})
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker = 0, float64(len(rows)), ticks
	return p
}

// scatter sets two series against each other, with a mark for each question. An
// instance that is not solved stands on a dashed line beyond the limit.
func scatter(rows []row, x, y series) *plot.Plot {
	p := newPlot(x.name+", seconds", y.name+", seconds")
	secondsAxis(&p.X, rows, x, y)
	ticks := secondsAxis(&p.Y, rows, x, y)
	low, unsolved := p.Y.Min, 4*p.Y.Max
	ticks = append(ticks, plot.Tick{Value: unsolved, Label: "unsolved"})
	p.X.Tick.Marker, p.Y.Tick.Marker = ticks, ticks
	p.Add(line(plotter.XYs{{X: low, Y: low}, {X: unsolved, Y: unsolved}}, color.Gray{Y: 128}),
		line(plotter.XYs{{X: low, Y: unsolved}, {X: unsolved, Y: unsolved}, {X: unsolved, Y: low}}, color.Gray{Y: 128}, 3, 3))
	place := func(r result) float64 {
		if !r.solved() {
			return unsolved
		}
		return r.Seconds
	}
	style := 0
	for question := range byQuestion(rows) {
		var points plotter.XYs
		for _, row := range question {
			points = append(points, plotter.XY{X: place(x.pick(row)), Y: place(y.pick(row))})
		}
		p.Add(marks(points, style))
		p.Legend.Add(question[0].Question, marks(points, style))
		style++
	}
	// The legend has a margin of its own, where it hides no point.
	p.Legend.Left, p.X.Max = false, unsolved*math.Pow(unsolved/low, 0.35)
	return p
}
