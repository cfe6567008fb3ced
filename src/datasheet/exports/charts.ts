import { scaleLinear } from 'd3-scale';
import { CHARTS } from '../../dataset/config/output-files.ts';
import type { Figures, Row, WindowRow } from '../../dataset/records/figures.ts';
import { counted, listed } from '../../dataset/text/phrases.ts';
import { formatCompact, formatNumber, formatPercent } from '../figures/format-numbers.ts';
import { recordsOf } from '../figures/rows.ts';
import type { View } from '../render/template/view.ts';
import type { Export, ExportFacts } from './facts.ts';
import { BLUE, element, gridLine, INK, label, svg, WIDTH } from './svg.ts';

type ChartName = keyof typeof CHARTS;

interface Chart {
  alt: string;
  svg: string;
}

const [LEFT, RIGHT] = [48, WIDTH - 16];
const MAX_BARS = 8;
const MAX_POINTS = 200;
/** The room at the right of the years for the bar of undated records. */
const UNDATED_WIDTH = 80;

export function exportCharts({ view }: ExportFacts): Export {
  const drawn = Object.entries(drawCharts(view)).flatMap(([name, chart]) =>
    chart ? [[CHARTS[name as ChartName], chart.svg]] : [],
  );
  return { files: Object.fromEntries(drawn) };
}

/** Returns each chart's path and alt text, for the templates that show it. */
export function describeCharts(figures: Figures): View['page']['charts'] {
  const charts = drawCharts(figures);
  const describe = (name: ChartName): View['page']['charts'][ChartName] =>
    charts[name] ? { path: CHARTS[name], alt: charts[name].alt } : null;
  return { years: describe('years'), licenses: describe('licenses'), concentration: describe('concentration') };
}

/** Draws the charts. A chart is undefined if the corpus lacks the role that it needs. */
export function drawCharts(figures: Figures): Record<ChartName, Chart | undefined> {
  const { byLicense, byProject, records } = figures;
  return {
    years: yearChart(figures),
    licenses: byLicense ? licenseChart(byLicense, records) : undefined,
    concentration: byProject ? concentrationChart(byProject, records) : undefined,
  };
}

/** Draws a bar for each year up to the snapshot's, and below the bars a bracket for each date window. */
function yearChart({ byYear, windows, dates, records: total }: Figures): Chart | undefined {
  if (!byYear || !windows) return undefined;
  const last = windows[0]?.from ?? 0;
  const first = Math.min(byYear[0]?.value ?? last, last - 3);
  const peak = byYear.reduce((a, b) => (b.records > a.records ? b : a));
  const undated = dates?.undated ?? 0;
  const x = scaleLinear([first, last + 1], [LEFT, undated > 0 ? RIGHT - UNDATED_WIDTH : RIGHT]);
  const y = scaleLinear([0, Math.max(peak.records, undated)], [200, 36]).nice(4);
  const width = x(first + 1) - x(first);
  const labelStep = Math.ceil(40 / width);

  const column = (left: number, size: number, records: number, fill: string): string => {
    const height = Math.max(1, y(0) - y(records));
    return element('rect', { x: left, y: y(0) - height, width: size, height, fill });
  };
  const undatedMiddle = RIGHT - UNDATED_WIDTH / 2 + 8;
  const undatedShapes = [column(undatedMiddle - 16, 32, undated, INK), label(undatedMiddle, 218, 'Undated', 'middle')];

  const undatedText = undated > 0 ? ` Undated: ${formatNumber(undated)} (${formatPercent(undated / total)}).` : '';
  const alt = `Records by year, from ${byYear[0]?.value} to ${byYear.at(-1)?.value}. The most are in ${peak.value}: ${formatNumber(peak.records)}.${undatedText}`;
  const brackets = windows.flatMap(({ from, to, records, share }, index) => {
    const start = x(from ?? first) + 1;
    const end = x((to ?? last) + 1) - 1;
    const level = 238 + 20 * index;
    let period = from ? `Since ${from}` : `Before ${(to ?? 0) + 1}`;
    if (from === to) period = `In ${from}`;
    const text = `${period}: ${formatNumber(records)} (${formatPercent(share)})`;
    const bar = element('rect', { x: start, y: level - 6, width: end - start, height: 4, fill: from ? BLUE : INK });
    // The oldest window starts at the left edge, so its label goes below the bracket instead of to its left.
    return [bar, from ? label(start - 8, level, text, 'end') : label(start, level + 14, text)];
  });
  const barsWithin = ({ from, to }: WindowRow): number =>
    recordsOf(byYear.filter(({ value }) => value >= (from ?? value) && value <= (to ?? value)));
  if (windows.some((window) => window.records !== barsWithin(window)))
    brackets.push(label(RIGHT, 312, 'The brackets go by author date, where that is earlier.', 'end'));
  return {
    alt,
    svg: svg(320, 'Records by year', alt, [
      ...y
        .ticks(4)
        .filter(Number.isInteger)
        .flatMap((tick) => gridLine(y(tick), LEFT, formatCompact(tick))),
      ...byYear.map(({ value, records }) =>
        column(x(value + 0.1), width * 0.8, records, value > last - 3 ? BLUE : INK),
      ),
      ...(undated > 0 ? undatedShapes : []),
      ...Array.from({ length: Math.floor((last - first) / labelStep) + 1 }, (_, step) => last - step * labelStep).map(
        (year) => label(x(year + 0.5), 218, String(year), 'middle'),
      ),
      ...brackets,
    ]),
  };
}

function licenseChart(rows: Row[], total: number): Chart {
  const bars = rows.slice(0, rows.length > MAX_BARS ? MAX_BARS - 1 : MAX_BARS);
  const rest = recordsOf(rows.slice(bars.length));
  if (rest > 0) bars.push({ value: counted(rows.length - bars.length, 'other'), records: rest, share: rest / total });
  const unstated = total - recordsOf(rows);
  if (unstated > 0) bars.push({ value: 'Not stated', records: unstated, share: unstated / total });
  const x = scaleLinear([0, Math.max(...bars.map(({ share }) => share))], [0, 290]);
  const alt = `Licence shares: ${listed(bars.map(({ value, share }) => `${value} ${formatPercent(share, 1)}`))}.`;
  const shapes = bars.flatMap(({ value, records, share }, index) => {
    const top = 34 + 26 * index;
    const width = Math.max(1, x(share));
    return [
      label(182, top + 14, [...value].length > 24 ? `${[...value].slice(0, 23).join('')}…` : value, 'end'),
      element('rect', { x: 190, y: top, width, height: 18, fill: BLUE }),
      label(198 + width, top + 14, `${formatPercent(share, 1)} (${formatNumber(records)})`),
    ];
  });
  return { alt, svg: svg(40 + 26 * bars.length, 'Records by licence', alt, shapes) };
}

/**
 * Draws the cumulative share of records by project, largest first, beside the diagonal that equal projects would give.
 */
function concentrationChart(rows: Row[], total: number): Chart {
  const x = scaleLinear([0, rows.length], [LEFT, RIGHT]);
  const y = scaleLinear([0, 1], [220, 36]);
  const cumulative = [0];
  for (const { records } of rows) cumulative.push((cumulative.at(-1) ?? 0) + records);
  const step = Math.ceil(rows.length / MAX_POINTS);
  const points = cumulative.flatMap((sum, rank) =>
    rank <= 10 || rank % step === 0 || rank === rows.length ? `${x(rank).toFixed(1)},${y(sum / total).toFixed(1)}` : [],
  );
  const half = cumulative.findIndex((sum) => 2 * sum >= total);
  const all = counted(rows.length, 'project');
  // Modules on their own come from no project.
  const alt =
    half === -1
      ? `Concentration curve: less than half of the records come from the ${all}.`
      : `Concentration curve: half of the records come from ${formatNumber(half)} of ${all}.`;
  return {
    alt,
    svg: svg(264, 'Share of the records in the largest projects', alt, [
      ...[0, 0.25, 0.5, 0.75, 1].flatMap((share) => gridLine(y(share), LEFT, formatPercent(share))),
      element('line', { x1: LEFT, y1: y(0), x2: RIGHT, y2: y(1), stroke: INK, 'stroke-dasharray': '4 4' }),
      element('polyline', {
        points: points.join(' '),
        fill: 'none',
        stroke: BLUE,
        'stroke-width': 2.5,
        'stroke-linejoin': 'round',
      }),
      ...x
        .ticks(6)
        .filter(Number.isInteger)
        .map((rank) => label(x(rank), 238, formatCompact(rank), 'middle')),
      label((LEFT + RIGHT) / 2, 258, 'Projects, largest first (dashed: if all were equal)', 'middle'),
    ]),
  };
}
