# The page that facet report writes lies inside the executable, and so does its plotting library.
find_file(FACET_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, from the package libjs-chart.js")
set(page_folder ${PROJECT_SOURCE_DIR}/coordinator/report/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page_folder}/*)
set_source_files_properties(coordinator/report/page.c PROPERTIES
  OBJECT_DEPENDS "${FACET_CHART_JS};${page_files}"
  COMPILE_DEFINITIONS "FACET_PAGE_FOLDER=\"${page_folder}\";FACET_CHART_JS=\"${FACET_CHART_JS}\"")
