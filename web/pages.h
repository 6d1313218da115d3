#pragma once

#include <string_view>

/// Each page's bundled script and style sheet. Both may stand as they are in <script> and <style>.
namespace hamlet::pages {

std::string_view viewer_script();
std::string_view viewer_style();
std::string_view report_script();
std::string_view report_style();
std::string_view standings_script();
std::string_view standings_style();
std::string_view host_script();
std::string_view host_style();
std::string_view class_script();
std::string_view class_style();

}  // namespace hamlet::pages
